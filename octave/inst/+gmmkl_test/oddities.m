## Values of every kind that a function may be given by mistake.

function values = oddities ()
  numbers = {[], NaN, -Inf, -1, 0, 2.5, 1e300, true, int8([1, 2; 3, 4]), single(2), 1:3, 1 + 2i};
  shapes = {zeros(0, 2), zeros(2, 0), ones(2, 2, 2), ones(1, 1, 1, 2), eye(2), ...
            eye(2)(:, [2, 1]), speye(2), sparse(true)};
  words = {"", "word", ["ab"; "cd"], "a\0b", "%s%n\\", repmat("a", 1, 2, 2)};
  cells = {{}, {1, "a"}, {"a", "b"}, {[]}, {{}}, {@sin}};
  structs = {struct(), struct("mu", {}), struct("mu", {1, 2}), struct("keys", 1, "read", 2), ...
             struct("mu", @sin, "Sigma", 1, "ComponentProportion", 1), struct("chosen", "x"), ...
             struct("null", {{}})};
  values = [numbers, shapes, words, cells, structs, {@sin, inputParser()}];
endfunction
