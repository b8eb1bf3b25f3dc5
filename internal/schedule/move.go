package schedule

// fetch makes v valid on a side. It moves each stretch of stale elements at once, or waits for the worker that does.
func (w *Worker) fetch(v *View, to Side) {
	e := w.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	for s := v.first; s != nil && e.loss == nil; {
		switch {
		case s.valid&to != 0 || v.Len() == 0:
			s = v.after(s)
		case s.moving:
			e.changed.Wait()
		default:
			stretch := View{Data: v.Data, Lo: s.lo, first: s}
			for stale := s; stale != nil && stale.valid&to == 0 && !stale.moving; stale = v.after(stale) {
				stale.moving, stretch.Hi = true, stale.hi
			}
			w.move(&stretch, to)
		}
	}
}

// move releases the lock while it works, and has it again however that ends.
func (w *Worker) move(v *View, to Side) {
	e, arrived := w.engine, false
	e.mu.Unlock()
	defer func() {
		e.mu.Lock()
		for s := v.first; s != nil; s = v.after(s) {
			if s.moving = false; arrived && e.loss == nil {
				s.valid = Both
			}
		}
		e.changed.Broadcast()
	}()
	v.Data.copies.Move(w, to, v.Lo, v.Hi)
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
	released, whole := d.released, &d.whole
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
		d.released = true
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
