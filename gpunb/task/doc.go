// Package task runs work on the CPU's cores and a GPU together, and moves and converts the data for it.
//
//	s := task.NewScheduler(task.Config{})
//	defer s.Close()
//	h := task.Register(s, points)
//	grow := task.Codelet{Name: "grow", CPU: growInGo, GPU: kernel}
//	for _, piece := range h.Pieces(8) {
//		s.Submit(grow, task.ReadWrite(piece), 1.001)
//	}
//	h.Unregister() // points has the result
//
// A [Handle] is a slice that is an array of structs on the CPU and a struct of arrays on the GPU. A [Codelet] is code for one
// side or both. A [Task] runs a codelet on handles and plain arguments. With no GPU the simulator takes its place, and is
// labelled so. The conversions also work without a scheduler: see [ToColumns] and [LayoutOf].
//
// # Order
//
// Tasks give the result of running one by one, in the order of submission. A task waits for the earlier ones that write
// elements that it names, and for those that read elements that it writes. All others may run at the same time.
//
// # Failures
//
// Misuse, such as an argument that does not fit the codelet, panics at once with a [*gpunb.Error], and queues nothing.
// A task fails if its code panics or returns an error, if its launch is refused or faults, if its data cannot be brought to
// it, or if it is cancelled. Then:
//
//   - The elements that it names with [Write] or [ReadWrite] are spoiled. They hold their earlier values or, if it started,
//     perhaps what it had written. All other data is whole.
//   - A later task that reads a spoiled element is its dependent. That is skipped, fails with [ErrSkipped] and the first
//     cause, and spoils what it was to write. All other tasks run.
//   - A task that names spoiled elements with [Write] alone runs, and heals them. Or unregister the handle, mend the slice and
//     register it again.
//
// [Task.Err] returns a failure, and [Scheduler.Run] panics with it. One that nobody has seen makes [Scheduler.Wait],
// [Handle.Unregister] or [Scheduler.Close] panic, once. Seeing a failure also covers the tasks submitted by then that fail of
// the same cause. [errors.Is] and [errors.As] reach the cause.
//
// A fault in the simulator, or a failed check in a Go kernel, fails just that task. Any other fault on a real GPU loses the
// device. That fails every task that is running there or can run nowhere else, with an error that names the handles whose only
// valid copy was there. Those elements are spoiled, and keep the values that they last had on the CPU. Other tasks go on, on
// the CPU. So does a task that may run on either side and finds the GPU full, or NVRTC missing.
package task
