package main

import "github.com/gpunb/gpunb/gpunb"

func main() { gpunb.Show(gpunb.Random[float32](8, 1)) }
