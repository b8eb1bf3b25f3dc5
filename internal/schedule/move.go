package schedule

// fetch makes v valid on a side. It moves each stretch of stale elements at once, or waits for the worker that does.
func (w *Worker) fetch(v *View, to Side) {
	e := w.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	for at := v.Lo; at < v.Hi && e.loss == nil; {
		rest := v.Data.between(at, v.Hi)
		switch {
		case rest[0].valid&to != 0:
			at = rest[0].hi
		case rest[0].moving:
			e.changed.Wait()
		default:
			end := at
			for i := 0; i < len(rest) && rest[i].valid&to == 0 && !rest[i].moving; i++ {
				rest[i].moving, end = true, rest[i].hi
			}
			w.move(v.Data, to, at, end)
		}
	}
}

// move releases the lock while it works, and has it again however that ends.
func (w *Worker) move(d *Data, to Side, lo, hi int) {
	e, arrived := w.engine, false
	e.mu.Unlock()
	defer func() {
		e.mu.Lock()
		moved := d.between(lo, hi) // it may have been cut meanwhile
		for i := range moved {
			if moved[i].moving = false; arrived && e.loss == nil {
				moved[i].valid = Both
			}
		}
		e.changed.Broadcast()
	}()
	d.copies.Move(w, to, lo, hi)
	arrived = true
}

// Unregister waits for the tasks that name d and brings it home. It returns those of their failures that nobody has seen.
func (e *Engine) Unregister(d *Data) error {
	e.mu.Lock()
	if err := e.refuseInsideTask(); err != nil {
		e.mu.Unlock()
		return err
	}
	for d.awaited = true; d.pending > 0; {
		e.changed.Wait()
	}
	d.leaving = true
	e.mu.Unlock()

	e.release(d)
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.report(d.causes)
}

// release brings home data that no task can name any more, on the calling goroutine.
func (e *Engine) release(d *Data) {
	e.callerTurn.Lock()
	defer e.callerTurn.Unlock()
	e.mu.Lock()
	released, whole := d.released, &View{Data: d, Hi: d.parts[len(d.parts)-1].hi}
	away := whole.count(GPU) > 0
	d.leaving = true
	e.mu.Unlock()
	if released {
		return
	}
	w := e.caller
	defer func() {
		w.goroutine.Store(0)
		d.copies.Release()
		e.mu.Lock()
		defer e.mu.Unlock()
		if w.err != nil {
			e.noteStranded(d, w)
		}
		d.released, d.parts, d.empty = true, []segment{{}}, [1]segment{}
		e.releases++
		delete(e.data, d)
	}()
	w.attempt(func() error {
		if away {
			w.goroutine.Store(goroutineNumber())
			w.onGPU = true
			w.fetch(whole, CPU)
		}
		return nil
	})
}
