# Run by `pkg install`. The MEX files go into inst/, beside the .m files that hold their help.
MKOCTFILE ?= mkoctfile

COMPILER := $(shell $(MKOCTFILE) -p CC)
OCTAVE_INCLUDES := $(shell $(MKOCTFILE) -p INCFLAGS)
# internals.cc uses these. Octave 10 would leave its symbols undefined, which a DLL cannot do.
OCTAVE_LIBRARIES := -L"$(shell $(MKOCTFILE) -p OCTLIBDIR)" $(shell $(MKOCTFILE) -p OCTAVE_LIBS)
OPENMP := $(shell echo 'int main(void) { return 0; }' | \
  $(COMPILER) -fopenmp -include omp.h -x c - -o openmp.probe 2>/dev/null && echo -fopenmp)
COMPILE = $(COMPILER) -std=gnu11 -O2 -fPIC -fvisibility=hidden -fexceptions -Icore/include \
  $(CPPFLAGS) $(CFLAGS)

PUBLIC := $(wildcard core/include/*.h core/include/*/*.h)
CORE := $(patsubst %.c,%.o,$(wildcard core/src/*/*.c core/src/*/*/*.c))
BINDING := $(patsubst %.c,%.o,$(filter-out stub.c,$(wildcard *.c)))
# A function whose .m file holds only help and tests is a copy of the stub.
STUBS := $(patsubst %.m,%.mex,$(shell grep -L '^function' ../inst/*.m))

all: ../inst/__gmm_core__.mex $(STUBS)

$(CORE): %.o: %.c $(PUBLIC) $(wildcard core/src/*/*.h core/src/*/*/*.h)
	$(COMPILE) $(OPENMP) -Icore/src -c $< -o $@

$(BINDING) stub.o: %.o: %.c $(PUBLIC) $(wildcard *.h)
	$(COMPILE) $(OCTAVE_INCLUDES) -c $< -o $@

internals.o: internals.cc internals.h $(PUBLIC)
	$(MKOCTFILE) -Icore/include -c $< -o $@

../inst/__gmm_core__.mex: internals.o $(BINDING) $(CORE)
	$(MKOCTFILE) --mex -o $@ $^ $(OCTAVE_LIBRARIES) $(OPENMP) -lm

stub.mex: stub.o
	$(MKOCTFILE) --mex -o $@ $< $(OCTAVE_LIBRARIES)

$(STUBS): stub.mex
	cp $< $@

clean:
	rm -f $(CORE) $(BINDING) stub.o stub.mex internals.o openmp.probe ../inst/*.mex

.PHONY: all clean
