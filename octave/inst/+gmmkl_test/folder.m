## The path of the package's folder, or of something in it.

function location = folder (varargin)
  location = fullfile (fileparts (which ("gmmpublished")), varargin{:});
endfunction
