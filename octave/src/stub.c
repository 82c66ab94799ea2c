/* Each function of the package is a copy of this small MEX file. It asks __gmm_core__, which holds
 * all the code, where to find the call of its own name. */
#include <string.h>

#include "binding.h"

void mexFunction(int nlhs, mxArray *plhs[], int nrhs, const mxArray *prhs[]) {
  static host_entry entry;
  if (!entry.run) {
    mxArray *name = mxCreateString(mexFunctionName()), *bytes = NULL;
    mexCallMATLAB(1, &bytes, 1, &name, "__gmm_core__");
    memcpy(&entry, mxGetData(bytes), sizeof entry);
  }
  entry.run(entry.table, nlhs, plhs, nrhs, prhs);
}
