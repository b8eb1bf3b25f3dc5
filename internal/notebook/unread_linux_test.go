package notebook

import (
	"os"
	"testing"
)

func TestAWriterSeesWhetherItsPipeIsDrained(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = reader.Close(), writer.Close() })
	if _, err := writer.WriteString("x"); err != nil || !hasUnread(writer) {
		t.Fatalf("after a write: error %v, unread %v", err, hasUnread(writer))
	}
	if _, err := reader.Read(make([]byte, 1)); err != nil || hasUnread(writer) {
		t.Fatalf("after a read: error %v, unread %v", err, hasUnread(writer))
	}
}
