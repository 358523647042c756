// Signs in, and shows the frame until the session ends.
/** @import {Schemas} from "./api/types.js" */
import {get, hasStatus} from "./api/client.js";
import {beginSession, endSession, keptToken, ROLES} from "./api/session.js";
import {showFrame} from "./shell/frame.js";
import {showSignIn} from "./shell/sign-in.js";
import {restoreTheme} from "./shell/theme.js";
import {toast} from "./ui/dialog.js";
import {notice} from "./ui/widgets.js";

/** @param {string} token */
async function signIn(token) {
  if (!/^[!-~]+$/.test(token)) throw new Error("That is no token: a token is one word of ASCII characters.");
  /** @type {Schemas["Bearer"]} */
  const bearer = await get("whoami", {token});
  if (!ROLES.includes(bearer.role)) {
    throw new Error(`This token has the role ${bearer.role}. The console needs a viewer, an operator or an admin.`);
  }
  endSession();
  const session = new AbortController();
  // A page that the browser keeps for "Back" would hold on to its stream, and a host gets only six connections.
  addEventListener("pagehide", () => session.abort(), {signal: session.signal});
  beginSession(token, bearer, (cause) => {
    session.abort();
    showSignIn(signIn, cause);
  });
  showFrame(bearer, session.signal);
  return bearer;
}

/** Takes the token that `muster console` put in the address, and leaves none there to be copied or bookmarked. */
function takeOfferedToken() {
  if (!location.hash.startsWith("#token=")) return null;
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  history.replaceState(null, "", "#/");
  return token;
}

/**
 * @param {string} token
 * @param {boolean} offered whether it came in the address
 */
async function enterWith(token, offered) {
  try {
    const {name} = await signIn(token);
    // A page cannot take an address out of the browser's history. The tokens made for the console soon expire.
    if (offered && !name.startsWith("console-"))
      toast(notice("warn", "The browser's history may keep your token. If others use this browser, clear it."));
  } catch (error) {
    // A server that is only away leaves the kept token for the next reload.
    if (hasStatus(error, 401) || token !== keptToken()) endSession();
    showSignIn(signIn, error);
  }
}

restoreTheme();
addEventListener("pageshow", ({persisted}) => persisted && location.reload());
addEventListener("hashchange", () => {
  const offered = takeOfferedToken();
  if (offered) void enterWith(offered, true);
});
const offered = takeOfferedToken();
const token = offered ?? keptToken();
if (token) void enterWith(token, token === offered);
else showSignIn(signIn);
