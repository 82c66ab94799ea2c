## Calls NAME with each odd value in each place of a good call, then with some at random, also in
## the fields of structs.

function abuse (name, varargin)
  odd = gmmkl_test.oddities ();
  for place = 1:numel (varargin)
    gmmkl_test.survive (name, varargin(1:place-1));
    for value = odd
      gmmkl_test.survive (name, [varargin(1:place-1), value, varargin(place+1:end)]);
    endfor
  endfor
  rand ("state", sum (name));
  pick = @(list) list{randi(numel (list))};
  for trial = 1:30
    args = varargin;
    for place = randi (numel (args) + 1, 1, 2)
      if (place <= numel (args) && isstruct (args{place}) && isscalar (args{place})
          && numfields (args{place}) > 0)
        args{place}.(pick (fieldnames (args{place}))) = pick (odd);
      else
        args{place} = pick (odd);
      endif
    endfor
    gmmkl_test.survive (name, args);
  endfor
endfunction
