// Drawing on a canvas, in CSS pixels and the page's colours.

const colors = {};
let family;

export function color(name) {
  return (colors[name] ||= getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));
}

/** Clears the canvas. Points are [x, y]. */
export function penFor(canvas) {
  const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
  const pixels = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.lineCap = context.lineJoin = "round";
  context.textBaseline = "middle";

  function paint(name, opacity, thickness, trace) {
    context.beginPath();
    trace();
    context.globalAlpha = opacity;
    context.fillStyle = context.strokeStyle = color(name);
    context.lineWidth = thickness || 1;
    if (thickness) context.stroke();
    else context.fill();
  }
  const through = (points) => () => points.forEach((point) => context.lineTo(...point));
  const circle = (centre, radius) => () => context.arc(...centre, radius, 0, 2 * Math.PI);

  return {
    width,
    height,
    line: (points, name, thickness = 1, opacity = 1) => paint(name, opacity, thickness, through(points)),
    area: (points, name, opacity = 1) => paint(name, opacity, 0, through(points)),
    dot: (centre, radius, name, opacity = 1) => paint(name, opacity, 0, circle(centre, radius)),
    ring: (centre, radius, name, opacity = 1) => paint(name, opacity, 1.5, circle(centre, radius)),
    box(corner, size, name, opacity = 1, thickness = 0) {
      paint(name, opacity, thickness, () => context.roundRect(...corner, ...size, 3));
    },
    text(words, [x, y], { name = "dim", align = "left", size = 10, weight = 400 } = {}) {
      Object.assign(context, { globalAlpha: 1, fillStyle: color(name), textAlign: align });
      context.font = `${weight} ${size}px ${(family ??= getComputedStyle(document.body).fontFamily)}`;
      context.fillText(words, x, y);
    },
  };
}
