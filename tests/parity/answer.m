## Evaluates each line of one file, and writes a line of JSON for it to another.

1;

function numbers = flatten (value)
  if (isstruct (value))
    value = {value.ComponentProportion, value.mu, value.Sigma};
  endif
  if (iscell (value))
    numbers = cell2mat (cellfun (@flatten, value(:), "UniformOutput", false));
  else
    numbers = double (value(:));
  endif
endfunction

## The second output of CALL, or some of its fields.
function value = second (call, varargin)
  [~, value] = call ();
  if (nargin > 1)
    value = cellfun (@(name) [value.(name)], varargin, "UniformOutput", false);
  endif
endfunction

function value = fields (record, varargin)
  value = second (@() deal ([], record), varargin{:});
endfunction

## The same as in inputs.R.
f = gmm ([0.6, 0.4], [0, 1; 3, -2], [2, 0.5; 0.5, 1], "VariableNames", {"u", "v"});
g = gmm ([0.2, 0.3, 0.5], [0, 1; 1, 2; -1, 0], cat (3, [1, 4], [2, 5], [3, 6]),
         "VariableNames", {"v", "u"});
line = gmm ([0.7, 0.3], [0, 4], [1, 2]);
x = gmmrnd (f, 300, "Seed", 1);
y = gmmrnd (g, 200, "Seed", 2);
spiky = [zeros(100, 1); x(:, 1) + 10];

files = argv ();
reply = fopen (files{2}, "w");
for code = strsplit (strtrim (fileread (files{1})), "\n")
  answer = struct ("numbers", "", "kind", "", "message", "");
  lastwarn ("", "");
  try
    ans = [];
    eval ([code{1}, ";"]);
    [answer.message, id] = lastwarn ();
    answer.kind = strrep (id, "gmmkl:", "warning ");
    answer.numbers = sprintf ("%.17g ", flatten (ans));
  catch problem
    answer.kind = strrep (problem.identifier, "gmmkl:", "error ");
    answer.message = problem.message;
  end_try_catch
  fprintf (reply, "%s\n", jsonencode (answer));
endfor
fclose (reply);
