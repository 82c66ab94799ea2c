/* Successive shortest paths. Each row in turn sends its mass along the cheapest path to a column
 * that still has room. Prices keep every reduced cost at 0 or more, for Dijkstra's algorithm. */
#include "divergence/measures/transport.h"

#include <float.h>
#include <math.h>

#include "base/memory.h"
#include "linalg/linalg.h"

/* Nodes are the rows and then the columns. */
typedef struct {
  const double *costs;
  size_t rows, columns;
  double *flows;
  double *left; /* mass yet to be sent, or to be received */
  double *prices, *distances;
  size_t *previous;
  bool *done;
} network;

static size_t edge(const network *n, size_t a, size_t b) {
  return gk_min(a, b) * n->columns + gk_max(a, b) - n->rows;
}

/* A path goes from a row to any column, and back from a column only against a flow. */
static void relax(network *n, size_t from) {
  const bool forward = from < n->rows;
  for (size_t to = forward ? n->rows : 0; to < n->rows + (forward ? n->columns : 0); to++) {
    const size_t at = edge(n, from, to);
    if (n->done[to] || (!forward && n->flows[at] == 0)) continue;
    const double reduced = forward ? n->costs[at] + n->prices[from] - n->prices[to] : 0;
    const double distance = n->distances[from] + (reduced > 0 ? reduced : 0);
    if (distance < n->distances[to]) {
      n->distances[to] = distance;
      n->previous[to] = from;
    }
  }
}

/* The nearest column with room, or SIZE_MAX. */
static size_t shortest_path(gmmkl_context *ctx, network *n, size_t source) {
  const size_t nodes = n->rows + n->columns;
  for (size_t i = 0; i < nodes; i++) {
    n->distances[i] = i == source ? 0 : INFINITY;
    n->done[i] = false;
  }
  size_t nearest = source;
  while (nearest < n->rows || n->left[nearest] == 0) {
    n->done[nearest] = true;
    relax(n, nearest);
    double least = INFINITY;
    for (size_t i = 0; i < nodes; i++)
      if (!n->done[i] && n->distances[i] < least) least = n->distances[nearest = i];
    if (least == INFINITY || gk_poll(ctx, 10 * (double)nodes) != GMMKL_OK) return SIZE_MAX;
  }
  for (size_t i = 0; i < nodes; i++)
    if (n->done[i]) n->prices[i] += n->distances[i] - n->distances[nearest];
  return nearest;
}

/* Rounding must not leave crumbs, which would have to travel at any cost. */
static void take(double *mass, double amount) {
  *mass = *mass - amount > 8 * DBL_EPSILON * *mass ? *mass - amount : 0;
}

static void send(network *n, size_t source, size_t sink) {
  double amount = fmin(n->left[source], n->left[sink]);
  for (size_t at = sink; at != source; at = n->previous[at])
    if (at < n->rows) amount = fmin(amount, n->flows[edge(n, at, n->previous[at])]);
  for (size_t at = sink; at != source; at = n->previous[at]) {
    double *flow = n->flows + edge(n, at, n->previous[at]);
    if (at < n->rows)
      take(flow, amount);
    else
      *flow += amount;
  }
  take(n->left + source, amount);
  take(n->left + sink, amount);
}

gmmkl_status gk_transport(gmmkl_context *ctx, const double *costs, size_t rows,
                          const double *supply, size_t columns, const double *demand,
                          double *total) {
  const size_t nodes = rows + columns;
  network n = {costs, rows, columns, .flows = GK_NEW(ctx, double, rows * columns + 3 * nodes)};
  n.previous = GK_NEW(ctx, size_t, nodes);
  n.done = GK_NEW(ctx, bool, nodes);
  GK_TRY(ctx->status);
  n.left = n.flows + rows * columns;
  n.prices = n.left + nodes;
  n.distances = n.prices + nodes;
  for (size_t i = 0; i < nodes; i++) n.left[i] = i < rows ? supply[i] : demand[i - rows];
  for (size_t source = 0; source < rows; source++)
    for (size_t sink = 0;
         n.left[source] > 0 && (sink = shortest_path(ctx, &n, source)) != SIZE_MAX;)
      send(&n, source, sink);
  *total = gk_dot(n.flows, costs, rows * columns);
  return ctx->status;
}
