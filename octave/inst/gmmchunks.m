## -*- texinfo -*-
## @deftypefn  {} {@var{X} =} gmmchunks (@var{keys}, @var{read})
## @deftypefnx {} {@var{a} =} gmmchunks ("last")
## Describe data that come in pieces, so that @code{gmmfit} holds one piece at a time.
##
## @var{keys} is a cell array, such as one of file names, a vector, or the struct array that
## @code{dir} returns.  @code{@var{read} (@var{key})} returns that piece's rows as a matrix.  It is
## called several times for each key, and must return the same rows each time.  Every piece has the
## same columns, and the order of the rows does not matter.
##
## From the same start, the fit equals that of all the rows in memory, to rounding.  To weight the
## rows, give @qcode{"Weights"} the number or the name of the column that holds the weights.
##
## A piece that cannot be read, or has other columns, gives an error that names it.  After that, or
## after Ctrl-C, @code{gmmchunks ("last")} returns the last good model, which works as
## @qcode{"Start"}.  It is @code{[]} until a fit in pieces has reached a model.
##
## @example
## @group
## truth = gmm ([0.6, 0.4], [0, 0; 5, 3], eye (2));
## X = gmmchunks (1:4, @@(key) gmmrnd (truth, 1000, "Seed", key));
## a = gmmfit (X, 2);
## a.mu
## @end group
## @end example
## @seealso{gmmfit}
## @end deftypefn

function X = gmmchunks (keys, read, varargin)
  if (nargin == 1 && ischar (keys) && strcmpi (keys, "last"))
    X = __gmm_last_model__ ();
    return;
  endif
  check_usage ("gmmchunks", nargin, 2, 2, "X = gmmchunks (keys, read)");
  if (ischar (keys) && ismatrix (keys) && ! isempty (keys))
    keys = cellstr (keys);
  elseif (is_real_array (keys) || isstruct (keys))
    keys = num2cell (keys);
  endif
  if (! iscell (keys) || isempty (keys))
    error ("gmmkl:argument",
           "gmmchunks: \"keys\" must be a cell array or a vector with a key per piece, not %s",
           describe (keys));
  endif
  if (is_word (read) && isvarname (read))
    read = str2func (read);
  elseif (! is_function_handle (read))
    error ("gmmkl:argument", "gmmchunks: \"read\" must be a function, not %s", describe (read));
  endif
  X = struct ("keys", {keys(:)}, "read", read);
endfunction

%!assert (gmmchunks (["a.csv "; "bb.csv"], "csvread").keys, {"a.csv"; "bb.csv"})
%!assert (gmmchunks (3:4, @ones).keys, {3; 4})
%!error <"keys"> gmmchunks ({}, @csvread)
%!error <"read"> gmmchunks (1:3, 4)
