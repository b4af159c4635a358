package backend

import (
	"cmp"
	"context"
	"crypto/sha256"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/module"
)

// DefaultPoolMiB is enough for one module for each of the 1,000 players that a room takes by default.
const DefaultPoolMiB = 2_048

const (
	// cacheBytes bounds the size of the sources whose compiled form is kept for later uploads.
	cacheBytes = 2 << 20
	// chunkOverhead is added to each script's size, which bounds the number of tiny scripts in the
	// cache.
	chunkOverhead = 1 << 10
)

// Pool holds what the rooms of one server share: the limit on memory, the compilers, and their
// cache. It is safe for concurrent use.
type Pool struct {
	slots     chan struct{} // one item for each instance
	compilers chan struct{} // one item for each compilation under way

	suspensions atomic.Uint64

	mutex       sync.Mutex
	cache       map[sourceHash]*vm.Chunk
	cached      []cacheEntry // oldest first
	cachedBytes int
}

type sourceHash [sha256.Size]byte

type cacheEntry struct {
	hash  sourceHash
	bytes int
}

// NewPool returns a pool whose instances may use memoryMiB of memory in total; 0 means DefaultPoolMiB. Each
// instance reserves its whole memory limit when it is uploaded, so that no script is ever stopped because other
// scripts have used up the memory.
func NewPool(memoryMiB int) *Pool {
	each := int(vm.ModuleConfig().Memory >> 20)
	return &Pool{
		slots:     make(chan struct{}, max(cmp.Or(memoryMiB, DefaultPoolMiB)/each, 0)),
		compilers: make(chan struct{}, max(runtime.GOMAXPROCS(0)/4, 1)),
		cache:     map[sourceHash]*vm.Chunk{},
	}
}

// Instances returns how many server.lua scripts are running or starting.
func (p *Pool) Instances() int { return len(p.slots) }

// Suspensions returns how often a script has used up its instructions for a tick.
func (p *Pool) Suspensions() uint64 { return p.suspensions.Load() }

func (p *Pool) reserve() bool {
	select {
	case p.slots <- struct{}{}:
		return true
	default:
		return false
	}
}

func (p *Pool) free() { <-p.slots }

// compile returns a script from the cache, or else waits for a free compiler and compiles the script.
func (p *Pool) compile(ctx context.Context, hash sourceHash, source string) (*vm.Chunk, error) {
	if chunk := p.lookUp(hash); chunk != nil {
		return chunk, nil
	}
	select {
	case p.compilers <- struct{}{}:
		defer func() { <-p.compilers }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if chunk := p.lookUp(hash); chunk != nil { // Many players may upload the same script at once.
		return chunk, nil
	}
	chunk, err := vm.CompileWithin(module.ServerFile, source, modmsg.MaxSource)
	if err == nil {
		p.remember(cacheEntry{hash, len(source) + chunkOverhead}, chunk)
	}
	return chunk, err
}

func (p *Pool) lookUp(hash sourceHash) *vm.Chunk {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.cache[hash]
}

func (p *Pool) remember(entry cacheEntry, chunk *vm.Chunk) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.cache[entry.hash], p.cached = chunk, append(p.cached, entry)
	for p.cachedBytes += entry.bytes; p.cachedBytes > cacheBytes; p.cached = p.cached[1:] {
		delete(p.cache, p.cached[0].hash)
		p.cachedBytes -= p.cached[0].bytes
	}
}
