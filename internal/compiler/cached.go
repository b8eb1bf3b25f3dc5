package compiler

import (
	"errors"
	"strconv"

	"github.com/gpunb/gpunb/internal/diskcache"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

// The parts of a cache entry. The symbols follow them. The entry of a rejection has one part, its log.
const (
	cubinPart = iota
	ptxPart
	logPart
	fixedParts
)

// compileCached runs NVRTC unless the cache has its output. The cache holds that raw output, under a key
// of all that NVRTC is given, so that no change to the rest of gpunb can make an entry stale.
func compileCached(library *nvrtc.Library, in nvrtc.Input) (*nvrtc.Output, error) {
	cache, err := diskcache.Open()
	if err != nil {
		return library.Compile(in) // `gpunb doctor` says why there is no cache
	}
	key := cacheKey(library, in)
	if parts, ok := cache.Get(key); ok && len(parts) == 1 {
		return nil, &nvrtc.Rejection{Log: string(parts[0])}
	} else if ok && len(parts) == fixedParts+len(in.Names) {
		out := &nvrtc.Output{Cubin: parts[cubinPart], PTX: string(parts[ptxPart]), Log: string(parts[logPart])}
		for _, symbol := range parts[fixedParts:] {
			out.Symbols = append(out.Symbols, string(symbol))
		}
		return out, nil
	}
	out, err := library.Compile(in)
	if err != nil {
		return nil, err
	}
	parts := [][]byte{cubinPart: out.Cubin, ptxPart: []byte(out.PTX), logPart: []byte(out.Log)}
	for _, symbol := range out.Symbols {
		parts = append(parts, []byte(symbol))
	}
	_ = cache.Put(key, parts) // a full or read-only cache costs time, never a result
	return out, nil
}

type rejectedInput struct {
	input nvrtc.Input
	log   string
}

// compile runs NVRTC, through the cache if the job allows that.
func (j *job) compile(in nvrtc.Input) (*nvrtc.Output, error) {
	if !j.cacheable {
		return j.library.Compile(in)
	}
	out, err := compileCached(j.library, in)
	if rejection, ok := errors.AsType[*nvrtc.Rejection](err); ok {
		j.rejected = append(j.rejected, rejectedInput{in, rejection.Log})
	}
	return out, err
}

// cacheRejections keeps the passes that failed on the way to a program, so that a later cell need not
// load NVRTC to see them fail again. A compilation that fails for good leaves nothing.
func (j *job) cacheRejections() {
	if len(j.rejected) == 0 {
		return
	}
	cache, err := diskcache.Open()
	if err != nil {
		return
	}
	for _, r := range j.rejected {
		key := cacheKey(j.library, r.input)
		if _, ok := cache.Get(key); !ok {
			_ = cache.Put(key, [][]byte{[]byte(r.log)})
		}
	}
}

func cacheKey(library *nvrtc.Library, in nvrtc.Input) diskcache.Key {
	texts := []string{library.Identity(), in.Source.Name, in.Source.Text}
	for _, list := range [][]string{in.Options, in.Names} {
		texts = append(append(texts, strconv.Itoa(len(list))), list...)
	}
	for _, header := range in.Headers {
		texts = append(texts, header.Name, header.Text)
	}
	return diskcache.KeyOf(texts...)
}
