// What every part of the page needs in order to show things.

export const $ = (id) => document.getElementById(id);

export const fromTemplate = (id) => $(id).content.firstElementChild.cloneNode(true);

// Shows a message in an element, or hides the element if there is none.
export function say(element, message) {
  element.hidden = !message;
  write(element, message ?? "");
}

// Leaves text that has not changed alone, so that it can be selected and copied.
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Makes a sentence of the worker's message, which calls the input "-".
export function sentence(message) {
  const text = message.replace(/^-: /, "").replace(/^-:/, "line ");
  return text[0].toUpperCase() + text.slice(1).replace(/\.?$/, ".");
}

export const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
export const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
export const percent = new Intl.NumberFormat("en", { style: "percent" }).format;
export const count = (n, one, many = `${one}s`) => `${whole(n)} ${n === 1 ? one : many}`;
