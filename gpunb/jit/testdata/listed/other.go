package main

func max(a, _ int) int { return a }
