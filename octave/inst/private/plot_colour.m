## Colour number INDEX of Okabe and Ito's palette, which is safe for colour blindness.

function colour = plot_colour (index)
  palette = [0, 114, 178; 213, 94, 0; 0, 158, 115; 204, 121, 167
             230, 159, 0; 86, 180, 233; 0, 0, 0];
  colour = palette(mod (index - 1, rows (palette)) + 1, :) / 255;
endfunction
