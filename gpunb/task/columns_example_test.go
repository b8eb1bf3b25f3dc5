package task_test

import (
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/task"
)

func ExampleLayoutOf() {
	type Body struct {
		Alive bool
		Pos   struct{ X, Y float64 }
		V     [2]float32
	}
	fmt.Println(task.LayoutOf[Body]())
	// Output:
	// task_test.Body · 32 bytes, 5 columns
	//   Field      Type     Offset  Bytes
	//   Alive      bool     0       1
	//   (padding)           1       7
	//   Pos.X      float64  8       8
	//   Pos.Y      float64  16      8
	//   V[0]       float32  24      4
	//   V[1]       float32  28      4
}

func ExampleToColumns() {
	type Point struct{ X, Y, Z float64 }
	columns := task.ToColumns(gpunb.Upload([]Point{{1, 2, 3}, {4, 5, 6}}))
	fmt.Println(task.Column[float64](columns, "X"), task.Column[float64](columns, "Z"))
	// Output: [1 4] [3 6]
}

func ExampleNewColumns() {
	type Reading struct {
		Sensor uint8
		Value  float32
	}
	columns := task.NewColumns[Reading](3, gpunb.On(gpunb.CPU()))
	task.Column[uint8](columns, "Sensor").CopyFrom([]uint8{7, 8, 9})
	fmt.Println(columns)
	fmt.Println(columns.Structs().Download())
	// Output:
	// 3 task_test.Reading in 2 columns on cpu
	// [{7 0} {8 0} {9 0}]
}

func ExampleColumn() {
	type Point struct{ X, Y float32 }
	columns := task.ToColumns(gpunb.Upload([]Point{{1, 0}, {2, 0}, {3, 0}}))
	x, y := task.Column[float32](columns, "X"), task.Column[float32](columns, "Y")
	x.Clone(gpunb.Into(y))
	fmt.Println(columns.Structs().Download())
	// Output: [{1 1} {2 2} {3 3}]
}

func ExampleColumns_CopyFrom() {
	type Pair struct{ A, B int32 }
	columns := task.NewColumns[Pair](4)
	columns.Slice(1, 3).CopyFrom(gpunb.Upload([]Pair{{1, 2}, {3, 4}}))
	fmt.Println(task.Column[int32](columns, "B"))
	// Output: [0 2 4 0]
}

func ExampleColumns_CopyTo() {
	type Pair struct{ A, B int32 }
	pairs := gpunb.Upload([]Pair{{1, 2}, {3, 4}})
	columns := task.ToColumns(pairs)
	defer columns.Free()
	task.Column[int32](columns, "A").CopyFrom([]int32{10, 30})
	columns.CopyTo(pairs)
	fmt.Println(pairs.Download())
	// Output: [{10 2} {30 4}]
}
