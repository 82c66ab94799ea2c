/* Entry points for what the R code needs of the system, and R does not offer. */
#ifndef _WIN32
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/select.h>
#include <sys/socket.h>
#endif
#include <sys/stat.h>

#include "binding.h"

/* R cannot tell a file from a device or a pipe, which must not be replaced or waited on. */
SEXP r_is_regular_file(SEXP path) {
  struct stat info;
  const char *name = R_ExpandFileName(Rf_translateChar(STRING_ELT(path, 0)));
  return Rf_ScalarLogical(stat(name, &info) == 0 && S_ISREG(info.st_mode));
}

#ifndef _WIN32
static bool has_port(int descriptor, bool remote, int port) {
  struct sockaddr_in address = {0};
  socklen_t size = sizeof address;
  const int failed = (remote ? getpeername : getsockname)(descriptor, (void *)&address, &size);
  return !failed && address.sin_family == AF_INET && ntohs(address.sin_port) == port;
}
#endif

/* Does for a cluster's open sockets what R's option "no-delay" does for new ones. Without it, each
 * message longer than R's buffer of 4 kB waits 40 ms for an acknowledgement. `port` is the one that
 * the cluster listened on, which to a worker is the remote one. */
SEXP r_no_delay(SEXP port, SEXP is_worker) {
  int count = 0;
#ifndef _WIN32
  const int on = 1, number = Rf_asInteger(port);
  const bool remote = Rf_asLogical(is_worker) == TRUE;
  for (int descriptor = 0; descriptor < FD_SETSIZE; descriptor++)
    if (has_port(descriptor, remote, number))
      count += setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0;
#endif
  return Rf_ScalarInteger(count);
}
