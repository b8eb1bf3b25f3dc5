package data_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/gpunb/data"
)

func ExampleReadNPY() {
	// numpy.save("cube.npy", numpy.arange(24, dtype="int32").reshape(2, 3, 4))
	cube, err := data.ReadNPY[float32]("testdata/npy/cube.npy")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cube.Shape(), gpunb.Reduce(cube, gpunb.Add))
	// Output: [2 3 4] 276
}

func ExampleWriteNPY() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "counts.npy")

	fmt.Println(data.WriteNPY(path, gpunb.Iota[int](4)))
	fmt.Println(data.ReadNPY[int](path, data.On(gpunb.CPU())))
	// Output:
	// <nil>
	// [0 1 2 3] <nil>
}

func ExampleReadCSV() {
	// Sales in May
	//
	// City;Price;Sold
	// Bern;1.234,50;3
	// Oslo;19,99;
	// Rome;7,00;12
	fmt.Println(data.ReadCSV[float32]("testdata/sales.csv", "price"))
	fmt.Println(data.ReadCSV[int]("testdata/sales.csv", 2, data.Missing(0)))
	// Output:
	// [1234.5 19.99 7] <nil>
	// [3 0 12] <nil>
}

func ExampleReadCSV_ambiguous() {
	_, err := data.ReadCSV[int]("testdata/people.csv", "people")
	fmt.Println(err)
	fmt.Println(data.ReadCSV[int]("testdata/people.csv", "people", data.DecimalPoint))
	// Output:
	// gpunb: ReadCSV: testdata/people.csv: line 2, column "people": "134,506" can be read in two ways; pass data.DecimalPoint for 134506, or data.DecimalComma for a number with three decimals
	// [134506 38129] <nil>
}

func ExampleLines() {
	// item,weight
	// ,kg
	// rope,1.5
	// tent,3
	// Total,4.5
	fmt.Println(data.ReadCSV[float64]("testdata/load.csv", "weight", data.Lines(3, 4)))
	// Output: [1.5 3] <nil>
}

func ExampleReadMatrixMarket() {
	// 2 1 0
	// 1 0 0
	// 0 0 5
	m, err := data.ReadMatrixMarket[float32]("testdata/springs.mtx")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(gpunb.SpMV(m, gpunb.Upload([]float32{1, 10, 100})))
	// Output: [12 1 500]
}
