// Armadillo's EM on a problem file: see write_problem() in ../problems.R.
#include <armadillo>

template <class Model, class Spread>
void run(const arma::mat &x, const arma::rowvec &weights, const arma::mat &means,
         const Spread &spread, arma::uword few, arma::uword many) {
  Model model;
  for (const arma::uword iterations : {few, many}) {
    model.set_params(means, spread, weights);
    arma::wall_clock clock;
    clock.tic();
    model.learn(x, means.n_cols, arma::eucl_dist, arma::keep_existing, 0, iterations, 0, false);
    std::printf("%g\n", clock.toc());
  }
  for (const double mean : model.means) std::printf("%.17g\n", mean);
}

int main(int count, char **arguments) {
  if (count != 2) return std::puts(arma::arma_version::as_string().c_str()) < 0;
  arma::vec file;
  file.load(arguments[1], arma::raw_binary);
  const arma::uvec head = arma::conv_to<arma::uvec>::from(file.head(6));
  const arma::uword n = head[0], d = head[1], k = head[2];
  const arma::rowvec weights(file.memptr() + 6, k);
  const arma::mat means(file.memptr() + 6 + k, d, k);
  const arma::cube covariances(file.memptr() + 6 + k + k * d, d, d, k);
  const arma::mat x(file.memptr() + file.n_elem - n * d, d, n);
  arma::mat variances(d, k);
  for (arma::uword c = 0; c < k; c++) variances.col(c) = covariances.slice(c).diag();
  if (head[3])
    run<arma::gmm_diag>(x, weights, means, variances, head[4], head[5]);
  else
    run<arma::gmm_full>(x, weights, means, covariances, head[4], head[5]);
}
