package main

import "github.com/gpunb/gpunb/gpunb"

func main() { gpunb.Show(gpunb.Keep("a", gpunb.Random[float32](8, 1))) }
