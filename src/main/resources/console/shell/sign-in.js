import {fill, h} from "../ui/dom.js";
import {failure} from "../ui/widgets.js";
import {brand} from "./brand.js";

/**
 * @param {(token: string) => Promise<unknown>} signIn
 * @param {unknown} [cause] why the user is not signed in
 */
export function showSignIn(signIn, cause) {
  const token = h("input", {type: "password", name: "token", required: true, autocomplete: "off"});
  const trouble = h("div", {hidden: !cause}, cause ? failure(cause) : undefined);

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    try {
      await signIn(token.value.trim());
    } catch (error) {
      trouble.hidden = false;
      fill(trouble, failure(error));
      token.select();
    }
  }

  const form = h(
    "form",
    {class: "sign-in card stack", onsubmit: submit},
    brand(),
    h("h1", {}, "Sign in"),
    trouble,
    h("label", {}, "Token", token),
    h("button", {class: "primary"}, "Sign in"),
    h(
      "p",
      {class: "muted"},
      "Run ",
      h("code", {}, "muster console"),
      " to arrive signed in, or paste ",
      h("code", {}, "admin.token"),
      " from the server's data directory.",
    ),
  );
  document.title = "Sign in · Muster";
  document.body.replaceChildren(h("main", {}, form));
  token.focus();
}
