package gpunb_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gpunb/gpunb/gpunb"
	"github.com/gpunb/gpunb/internal/nvrtc/nvrtctest"
)

// These launch on cpu whatever the default device is. Package simtest holds the simulator to a card's results.

func onlyKernel(t *testing.T, source string) *gpunb.Kernel {
	t.Helper()
	nvrtctest.Require(t)
	return gpunb.MustCompile(source).Kernels()[0]
}

func cpuZeros(n int) *gpunb.Array[int32] { return gpunb.Zeros[int32](n, gpunb.On(gpunb.CPU())) }

func useCores(t *testing.T, n int) {
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestSimulatedFaultsChangeNothing(t *testing.T) {
	for body, says := range map[string][]string{
		"out[i] = 1;": {"kernel.cu:3: out of bounds: thread 4 of block 1 writes out[100], but out (argument 1) has 100 elements (92 times in all)", "if (i < n)"},
		"[[maybe_unused]] int unused = out[i - 1];":           {"reads out[-1], which is before the start of out"},
		"if (i < 100) out[i] = 1; assert(i != 150);":          {"kernel.cu:3: failed assert: assert(i != 150) fails in thread 54 of block 1"},
		"if (i == 9) *(int2 *)(out + i) = make_int2(i, i);":   {"misaligned: thread 9 of block 0 writes 8 bytes at out[9]"},
		"for (int k = i; k < 100; k *= 2) atomicAdd(out, 1);": {"kernel.cu:3: hang: thread 0 of block 0 never leaves"},
		"if (i == 0) while (atomicAdd(out, 0) == 0) {}":       {"hang: thread 0 of block 0 waits", "no running thread"},
		"if (i < 100) out[threadIdx.x - 1] = 1;":              {"writes out[4294967295], which is what an unsigned index of -1 wraps around to"},
		`assert(i != 1 && "too big");`:                        {`assert(i != 1 && "too big") fails`},
		"if (i == 5) ((int *)0)[i] = 1;":                      {"out of bounds: thread 5 of block 0 writes through a null"},
	} {
		k, out := onlyKernel(t, "__global__ void faulty(int *out) {\nint i = blockIdx.x * 96 + threadIdx.x;\n"+body+"\n}"), cpuZeros(100)
		wantError(t, gpunb.ErrDevice, func() { k.Launch(gpunb.Threads(192, 96), out) }, append(says, "Launch faulty")...)
		wantArray(t, out, make([]int32, 100)...)
	}
}

func TestSimulatorHoldsAKernelToItsViews(t *testing.T) {
	k, whole := onlyKernel(t, `__global__ void fill(int *a, int *b) { a[threadIdx.x] = 1; if (threadIdx.x < 4) b[threadIdx.x] = 2; }`), cpuZeros(12)
	wantError(t, gpunb.ErrDevice, func() { k.Launch(gpunb.Threads(5, 5), whole.Slice(1, 5), whole.Slice(5, 9)) }, "writes a[4]")
	wantError(t, gpunb.ErrDevice, func() { k.Launch(one, whole.Slice(1, 1), whole.Slice(5, 9)) }, "has 0 elements")
	k.Launch(gpunb.Threads(4, 4), whole.Slice(1, 5), whole.Slice(5, 9))
	wantArray(t, whole, 0, 1, 1, 1, 1, 2, 2, 2, 2, 0, 0, 0)
}

func TestStoredPointersLastFromLaunchToLaunch(t *testing.T) {
	nvrtctest.Require(t)
	m := gpunb.MustCompile(`__device__ int *kept;
		__global__ void keep(int *a) { kept = a + 1; }
		__global__ void use(int *other, int *a) { *kept = 7; }`)
	a := cpuZeros(4)
	m.Kernel("keep").Launch(one, a.Slice(1, 4))
	wantError(t, gpunb.ErrDevice, func() { m.Kernel("use").Launch(one, cpuZeros(4), nil) }, "none of the launch's arrays")
	wantError(t, gpunb.ErrDevice, func() { kernel(t, "vecAdd").Launch(one, nil, nil, gpunb.Zeros[float32](1, gpunb.On(gpunb.CPU())), 1) }, "passed nil for a and b")
	m.Kernel("use").Launch(one, cpuZeros(4), a)
	wantArray(t, a, 0, 0, 7, 0)
}

func TestLaunchWarnsOnce(t *testing.T) {
	k := onlyKernel(t, `__global__ void reverse(int *out) {
		__shared__ int s[64];
		s[threadIdx.x] = threadIdx.x;
		out[threadIdx.x] = s[63 - threadIdx.x];
	}`)
	_, stderr := inOwnProcess(t, func() {
		out := cpuZeros(64)
		for range 3 {
			k.Launch(gpunb.Threads(64, 64), out)
		}
		wantArray(t, out.Slice(62, 64), 1, 0)
	})
	wantText(t, stderr, "warning: kernel.cu:3: race: thread 32 of block 0 writes s[32], and thread 31 reads it on line 4", "__syncthreads()")
	if lines := strings.Count(stderr, "\n"); lines != 1 {
		t.Errorf("there are %d warnings:\n%s", lines, stderr)
	}
}

func TestSimulatorRefusesWhatItLacks(t *testing.T) {
	for body, says := range map[string]string{
		`float4 v; asm("tex.1d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {0}];" : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w) : "l"(out)); *out = v.x;`: "the instruction tex.1d",
		`asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%2}, {%0, %1};" : "+r"(out[0]), "+r"(out[1]) : "r"(out[2]));`:    "the instruction mma.sync",
		`*(void **)out = malloc(4);`:       "the function malloc",
		`asm volatile("bar.sync 1, 32;");`: "barriers for a part of a block",
	} {
		k := onlyKernel(t, "__global__ void special(int *out) {\n"+body+"\n}")
		wantError(t, gpunb.ErrUnavailable, func() { k.Launch(gpunb.Threads(32, 32), cpuZeros(4)) }, "kernel.cu:2: the simulator lacks "+says)
	}
}

const countingSource = `__global__ void count(int *out, unsigned rounds) {
	unsigned x = threadIdx.x;
	for (unsigned i = 0; i < rounds; i++) x = x * x + i;
	if (x == 12345) *out = x;
}`

func TestSimulatorRefusesLargeLaunches(t *testing.T) {
	k, out := onlyKernel(t, countingSource), cpuZeros(1)
	wantError(t, gpunb.ErrUnavailable, func() { k.Launch(gpunb.Threads(1<<30, 256), out, 0) }, "more than 2^26 threads", "at most 262,144 blocks")
	widest := gpunb.Config{Grid: gpunb.Dim{X: 1<<31 - 1, Y: 65535, Z: 65535}, Block: gpunb.Dim{X: 1024}}
	wantError(t, gpunb.ErrUnavailable, func() { k.Inspect(widest, out, 0) }, "too large")
	wantError(t, gpunb.ErrUnavailable, func() { k.Launch(gpunb.Threads(1<<24, 256), out, 10_000) }, "65,536 blocks of about", "try at most")
}

func TestLongKernelIsNoHang(t *testing.T) {
	k, out := onlyKernel(t, `__global__ void walk(int *out) {
		if (blockIdx.x > 0) return;
		while (out[0] < 300000) atomicAdd(out, 1);
		for (int i = 0; i < 1000; i++) for (int j = 0; j < 1000; j++) out[1] += out[2] + 1;
	}`), cpuZeros(3)
	k.Launch(gpunb.Threads(100_000, 1), out)
	wantArray(t, out, 300_000, 1_000_000, 0)
}

func TestInterruptStopsAKernel(t *testing.T) {
	k := onlyKernel(t, `__global__ void endless(int *out, long long n) {
		out[blockIdx.x] = 1;
		for (long long i = 0; i < n; i++) out[blockIdx.x] = out[blockIdx.x] * 3 + i;
		printf("done\n");
	}`)
	inOwnProcess(t, func() {
		progress, stderr, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		os.Stderr = stderr
		told, out := make(chan string, 1), cpuZeros(4)
		go func() { // the interrupt follows the first line of progress, however late that comes
			_ = progress.SetReadDeadline(time.Now().Add(time.Minute))
			line, _ := bufio.NewReader(progress).ReadString('\n')
			told <- line
			_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
		}()
		wantError(t, context.Canceled, func() { k.Launch(gpunb.Threads(4, 1), out, 1<<60) }, "interrupted with block 0 at kernel.cu:3", "0 of 4 blocks")
		wantArray(t, out, 0, 0, 0, 0)
		wantText(t, <-told, "simulating the kernel, now at kernel.cu:3: 0 of 4 blocks done")
	})
}

func TestBlocksWaitForLaterBlocks(t *testing.T) {
	k := onlyKernel(t, `__global__ void countDown(volatile int *values) {
		int b = blockIdx.x;
		if (b + 1 < gridDim.x) while (values[b + 1] == 0) {}
		values[b] = b + 1 < gridDim.x ? values[b + 1] + 1 : 1;
	}`)
	for _, cores := range []int{1, 4} {
		useCores(t, cores)
		values := cpuZeros(300)
		k.Launch(gpunb.Threads(300, 1), values)
		wantArray(t, values.Slice(0, 2), 300, 299)
		if found := k.Inspect(gpunb.Threads(300, 1), cpuZeros(300)).Findings; found != nil {
			t.Error(found)
		}
	}
	wantError(t, gpunb.ErrDevice, func() { k.Launch(gpunb.Threads(5000, 1), cpuZeros(5000)) }, "hang", "never let the next one start")
}

// A block that is tried alone, to size the launch up, waits for ever however its wait is written.
func TestWaitingIsNotWork(t *testing.T) {
	const source = `__global__ void chain(volatile int *values, int distance) {
		int b = blockIdx.x;
		if (b > 0) { volatile int *earlier = values + b - distance; %s }
		__syncthreads();
		if (threadIdx.x == 0) values[b] = b + 1;
	}`
	const voting = `if (threadIdx.x < 32) while (__any_sync(~0u, *earlier == 0)) {}`
	for _, wait := range []string{
		voting,
		`if (threadIdx.x < 8) while (__any_sync(0xff, *earlier == 0)) {}`,
		`while (__syncthreads_or(*earlier == 0)) {}`,
		`if (threadIdx.x == 0) for (long long tries = 0; *earlier == 0 && tries < 1ll << 60; tries++) {}`,
	} {
		values := cpuZeros(70)
		onlyKernel(t, fmt.Sprintf(source, wait)).Launch(gpunb.Threads(70*64, 64), values, 1)
		wantArray(t, values.Slice(68, 70), 69, 70)
	}
	forItself := func() { onlyKernel(t, fmt.Sprintf(source, voting)).Launch(gpunb.Threads(70*64, 64), cpuZeros(70), 0) }
	wantError(t, gpunb.ErrDevice, forItself, "hang", "no running thread will make")
}

// Races, tickets, float sums and printing all depend on the order of threads.
func TestSimulationIsTheSameOnAnyCores(t *testing.T) {
	k := onlyKernel(t, `__global__ void unruly(int *tickets, float *sum, int *racy) {
		int i = blockIdx.x * blockDim.x + threadIdx.x;
		tickets[1 + atomicAdd(tickets, 1)] = i;
		atomicAdd(sum, 1.0f / (i + 1));
		if (racy) racy[i * 7 % 64] += racy[i % 64] + i;
		if (i % 1000 == 0) printf("%d\n", i);
	}`)
	const n = 8192
	for _, racy := range []bool{false, true} {
		var first string
		for _, cores := range []int{1, 2, 8, 8, 8} {
			useCores(t, cores)
			tickets, sum, cells := make([]int32, n+1), make([]float32, 1), []int32(nil)
			if racy {
				cells = make([]int32, 64)
			}
			report := k.Inspect(gpunb.Threads(n, 64), tickets, sum, cells)
			if len(report.Findings) > 0 != racy {
				t.Fatalf("the findings are %v", report.Findings)
			}
			outcome := fmt.Sprint(report, report.Findings, report.Lines)
			if first == "" {
				first = outcome
			} else if outcome != first {
				t.Fatalf("on %d cores:\n%s\nbut on one:\n%s", cores, outcome, first)
			}
		}
	}
}

func TestLaunchesOnOneArrayLoseNoUpdate(t *testing.T) {
	k, total := onlyKernel(t, `__global__ void add(int *total) { atomicAdd(total, 1); }`), cpuZeros(1)
	failures := make(chan error)
	for range 16 {
		go func() { failures <- gpunb.Try(func() { k.Launch(gpunb.Threads(1024, 64), total) }) }()
	}
	for range 16 {
		if err := <-failures; err != nil {
			t.Error(err)
		}
	}
	wantArray(t, total, 16*1024)
}

func TestTimeSaysWhenItIsTheSimulators(t *testing.T) {
	k, out := onlyKernel(t, countingSource), cpuZeros(1)
	took := gpunb.Time(func() { k.Launch(one, out, 1) })
	if wantText(t, took.String(), "in the simulator on the CPU, not a GPU's time"); !took.Simulated {
		t.Error("a launch on cpu is not marked as simulated")
	}
	a := gpunb.Iota[int](10)
	if took := gpunb.Time(func() { gpunb.VecAdd(a, a) }); took.Simulated != onSim() || took.On != gpunb.Default() {
		t.Errorf("a primitive on %v took %v", gpunb.Default(), took)
	}
}

// A GPU hands its lines to the C library, so this runs there too.
func TestPrintfFormats(t *testing.T) {
	k := onlyKernel(t, `__global__ void formats(long long big, double x) {
		printf("%d %5d %-5d| %05d %+d %u %x %#X %o %.3d %hd\n", -7, 42, 42, -42, 1, -1, 255, 255, 8, 5, 65537);
		printf("%lld %llu %lx %c %s %6.2s| %% %p\n", big, big, big, 'A', "text", "text", (void *)0);
		printf("%f %.2f %8.3f %e %.1E %g %g %g %a\n", x, 2.5f, -x, x, x, x, 1e-5, 1e6, 0.75);
		printf("%f %f %5.0f %010.2f %g\n", INFINITY, -INFINITY, 2.5, -x, 100000.0);
	}`)
	stdout, _ := inOwnProcess(t, func() { k.Launch(one, -1<<40, 1234.5678) })
	want := `-7    42 42   | -0042 +1 4294967295 ff 0XFF 10 005 1
-1099511627776 18446742974197923840 ffffff0000000000 A text     te| % (nil)
1234.567800 2.50 -1234.568 1.234568e+03 1.2E+03 1234.57 1e-05 1e+06 0x1.8p-1
inf -inf     2 -001234.57 100000
`
	if stdout != want {
		t.Errorf("got\n%swant\n%s", stdout, want)
	}
}
