package load

//line /no/such/folder/a.go:7
func missing(x int) int { return x }
