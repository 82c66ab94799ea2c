## Parses the JSON that follows the first SKIP of BYTES. FAULT says why it could not, or is empty.

function [document, fault] = __gmm_parse__ (bytes, skip)
  [document, fault] = deal ([], "");
  try
    document = jsondecode (char (bytes(skip+1:end)), "makeValidName", false);
  catch failure;
    fault = failure.message;
  end_try_catch
endfunction
