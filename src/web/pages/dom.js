// Builds elements. A string given as a child is always text, and nothing in the monitor parses markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === true) element.setAttribute(name, "");
    else if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) => (child ? [child] : []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Makes the parent's children look like these. Nodes that can stay do, so a selection, a hover, a focus and a
 * half-made click outlast the update.
 * @param {Node} parent
 * @param {Child[]} children
 */
export function show(parent, ...children) {
  const wanted = present(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  for (const [index, next] of wanted.entries()) {
    const old = parent.childNodes[index];
    if (!old) parent.appendChild(next);
    else if (old === next) continue;
    else if (old instanceof Text && next instanceof Text) {
      if (old.data !== next.data) old.data = next.data;
    } else if (old instanceof Element && next instanceof Element && isSame(old, next)) update(old, next);
    else old.replaceWith(next);
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * An element with listeners has a `data-key`, so that it never comes to stand for something else.
 * @param {Element} old
 * @param {Element} next
 */
function isSame(old, next) {
  return old.tagName === next.tagName && old.getAttribute("data-key") === next.getAttribute("data-key");
}

/**
 * @param {Element} old
 * @param {Element} next
 */
function update(old, next) {
  for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  show(old, ...next.childNodes);
}

/** @param {string} selector */
export function part(selector) {
  const element = document.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return element;
}
