# Run by `pkg install`. The MEX files go into inst/, beside the .m files that hold their help.
MKOCTFILE ?= mkoctfile

COMPILER := $(shell $(MKOCTFILE) -p CC)
OCTAVE_INCLUDES := $(shell $(MKOCTFILE) -p INCFLAGS)
# internals.cc uses these. Octave 10 would leave its symbols undefined, which a DLL cannot do.
OCTAVE_LIBRARIES := -L"$(shell $(MKOCTFILE) -p OCTLIBDIR)" $(shell $(MKOCTFILE) -p OCTAVE_LIBS)
OPENMP := $(shell echo 'int main(void) { return 0; }' | \
  $(COMPILER) -fopenmp -include omp.h -x c - -o openmp.probe 2>/dev/null && echo -fopenmp)
COMPILE = $(COMPILER) -std=gnu11 -O2 -fPIC -fvisibility=hidden -Icore/include $(CPPFLAGS) $(CFLAGS)

PUBLIC := $(wildcard core/include/*.h core/include/*/*.h)
CORE := $(patsubst %.c,%.o,$(wildcard core/src/*/*.c core/src/*/*/*.c))
SHARED := $(patsubst %.c,%.o,$(wildcard *.c))
GATEWAYS := $(patsubst %.c,%.o,$(wildcard gateways/*.c))

all: $(GATEWAYS:gateways/%.o=../inst/%.mex)

$(CORE): %.o: %.c $(PUBLIC) $(wildcard core/src/*/*.h core/src/*/*/*.h)
	$(COMPILE) $(OPENMP) -Icore/src -c $< -o $@

$(SHARED) $(GATEWAYS): %.o: %.c $(PUBLIC) $(wildcard *.h)
	$(COMPILE) -fexceptions $(OCTAVE_INCLUDES) -c $< -o $@

internals.o: internals.cc internals.h $(PUBLIC)
	$(MKOCTFILE) -Icore/include -c $< -o $@

# An archive, so that each MEX file takes only the parts that it uses.
libgmmkl.a: internals.o $(SHARED) $(CORE)
	rm -f $@
	$(AR) rcs $@ $^

../inst/%.mex: gateways/%.o libgmmkl.a
	$(MKOCTFILE) --mex -o $@ $^ $(OCTAVE_LIBRARIES) $(OPENMP) -lm

clean:
	rm -f $(CORE) $(SHARED) $(GATEWAYS) internals.o libgmmkl.a openmp.probe ../inst/*.mex

.PHONY: all clean
