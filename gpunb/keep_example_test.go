package gpunb_test

import (
	"fmt"

	"github.com/gpunb/gpunb/gpunb"
)

func ExampleKeep() {
	// One cell:
	gpunb.Keep("keys", gpunb.Upload([]int32{30, 10, 20}))

	// The next:
	gpunb.Sort(gpunb.Kept[int32]("keys"))

	// And the one after:
	fmt.Println(gpunb.Kept[int32]("keys"))
	gpunb.Forget("keys")
	// Output: [10 20 30]
}
