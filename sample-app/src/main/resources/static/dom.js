/** Makes an element. Its text is never read as HTML. */
export function element(tag, className, textContent = '') {
  return Object.assign(document.createElement(tag), { className, textContent });
}
