// A tile for each sensor or segment, turned as it is, and seen from the south.

const tiles = new Map();

export function show(name, [w, x, y, z]) {
  if (!tiles.has(name)) {
    const figure = document.querySelector("main").appendChild(document.createElement("figure"));
    tiles.set(name, figure.appendChild(document.createElement("div")));
    figure.appendChild(document.createElement("figcaption")).textContent = name;
  }
  // CSS has y down the page, so north is -y, and that reflection reverses every turn.
  const angle = -2 * Math.atan2(Math.hypot(x, y, z), w);
  const turn = [x, -y, z].map((part) => part.toFixed(6));
  tiles.get(name).style.transform = `rotateX(55deg) rotate3d(${turn}, ${angle.toFixed(6)}rad)`;
}

export function say(text) {
  document.querySelector("output").textContent = text;
}

export function sayJump(height) {
  say(height > 0 ? `A jump of ${Math.round(height * 100)} cm` : "A jump");
}
