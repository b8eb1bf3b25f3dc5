package history

// Tried reports whether any sample is within about twice this size, or half of it.
func (m *Model) Tried(size int) bool {
	b := bucketOf(float32(max(size, 0)))
	nearest := m.seen.atLeast(max(b-doubling, 0))
	return nearest != none && nearest <= b+doubling
}
