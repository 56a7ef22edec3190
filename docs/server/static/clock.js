// Shows the time that is left. It is the server that keeps the time, and acts on it.

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size);
  return new Intl.NumberFormat("en", { style: "unit", unit, unitDisplay: "long" }).format(Math.round(seconds / size));
}

/** Counts down in that element. It gives a function that sets the seconds left, or stops it with null. */
export function countdown(target, signal) {
  let end = null;
  function tick() {
    const left = Math.max(0, Math.floor((end - Date.now()) / 1000));
    const digits = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    target.hidden = end === null;
    target.textContent = left >= 3600 ? duration(left) : digits;
    target.classList.toggle("short", left < 10);
  }
  const timer = setInterval(tick, 500);
  signal.addEventListener("abort", () => clearInterval(timer));
  return (seconds) => {
    end = seconds === null ? null : Date.now() + 1000 * seconds;
    tick();
  };
}
