package pool

import (
	"encoding/binary"
	"errors"
	"os"
	"sync"
	"syscall"
)

// The holder of a notebook's kept arrays posts their size in a file in GoNB's folder, with a word for each Budget.
// So a cell that keeps nothing can count them, and still link none of the code that talks to the holder.
// The file counts only while it is locked, which ends with the holder.
const (
	ledgerName = "/gpunb-ledger.v1"
	wordBytes  = 8
)

// keptBytes returns 0 outside a notebook, or if it has no holder.
func keptBytes(kind int) int {
	folder := os.Getenv("GONB_TMP_DIR")
	if folder == "" {
		return 0
	}
	file, err := os.Open(folder + ledgerName)
	if err != nil {
		return 0
	}
	defer file.Close()
	if syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil {
		return 0
	}
	var word [wordBytes]byte
	_, _ = file.ReadAt(word[:], int64(kind*wordBytes)) // a word that was never written is 0
	return int(binary.LittleEndian.Uint64(word[:]))
}

// Ledger is the holder's side of that file. A nil Ledger posts nothing.
type Ledger struct {
	mu   sync.Mutex
	file *os.File
	kept [len(budgets)]int
}

// OpenLedger starts an empty ledger for the notebook whose cells are built in folder.
func OpenLedger(folder string) (*Ledger, error) {
	file, err := os.OpenFile(folder+ledgerName, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Ledger{file: file}, nil
}

// Post adds to what is kept under b, or takes from it if size is negative.
func (l *Ledger) Post(b *Budget, size int) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.kept[b.kind] += size
	word := binary.LittleEndian.AppendUint64(nil, uint64(l.kept[b.kind]))
	_, _ = l.file.WriteAt(word, int64(b.kind*wordBytes)) // a full disk is no reason to lose an array
}

// Close removes the file.
func (l *Ledger) Close() {
	if l != nil {
		_ = os.Remove(l.file.Name()) // GoNB may have removed its folder
		_ = l.file.Close()
	}
}
