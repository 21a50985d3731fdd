// Finding and making elements. Strings only ever become text nodes, so a name cannot become markup.

/**
 * Returns the element with an ID, and fails if it is missing or of another kind.
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function findAs(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/** @param {string} id */
export const find = (id) => findAs(id, HTMLElement);

/** @param {string} id */
export const findButton = (id) => findAs(id, HTMLButtonElement);

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * Sets an element's text, and leaves it alone if it is the same: a screen reader would repeat it.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Hides a part of the page. If that holds the keyboard's focus, the board gets it.
 * @param {HTMLElement} element
 */
export function hide(element) {
  if (element.contains(document.activeElement)) focusBoard();
  element.hidden = true;
}

export function focusBoard() {
  const cursor = document.querySelector("#board [tabindex='0']");
  if (cursor instanceof HTMLElement) cursor.focus({ preventScroll: true });
}

/** @param {HTMLElement} toggle */
export const isPressed = (toggle) => toggle.ariaPressed === "true";

/** @param {HTMLElement} toggle */
export function flip(toggle) {
  toggle.ariaPressed = String(!isPressed(toggle));
}
