package compiler

import (
	"strconv"

	"github.com/gpunb/gpunb/internal/diskcache"
	"github.com/gpunb/gpunb/internal/nvrtc"
)

// The parts of a cache entry. The symbols follow them.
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
	if parts, ok := cache.Get(key); ok && len(parts) == fixedParts+len(in.Names) {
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

func isCached(library *nvrtc.Library, in nvrtc.Input) bool {
	cache, err := diskcache.Open()
	if err != nil {
		return false
	}
	_, ok := cache.Get(cacheKey(library, in))
	return ok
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
