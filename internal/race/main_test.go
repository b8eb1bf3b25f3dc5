package main

import (
	"errors"
	"slices"
	"testing"
	"time"
)

func TestAlternate(t *testing.T) {
	var order []time.Duration
	scripted := func(check error, times ...time.Duration) contender {
		return contender{check: func() error { return check }, measure: func() time.Duration {
			order, times = append(order, times[0]), times[1:]
			return order[len(order)-1]
		}}
	}
	medians, err := alternate(3, scripted(nil, 900, 3, 1, 2), scripted(nil, 800, 10, 30, 20))
	if err != nil || !slices.Equal(medians, []time.Duration{2, 20}) || !slices.Equal(order, []time.Duration{900, 800, 3, 10, 1, 30, 2, 20}) {
		t.Errorf("medians %v from runs %v, error %v", medians, order, err)
	}
	wrong := errors.New("wrong")
	if _, err := alternate(1, scripted(nil, 1, 1), scripted(wrong, 1, 1)); !errors.Is(err, wrong) {
		t.Errorf("a wrong contender gives %v", err)
	}
}
