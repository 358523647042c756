import {h} from "../ui/dom.js";

export const brand = () =>
  h("div", {class: "brand"}, h("img", {src: "/console/icon.svg", alt: "", width: 26, height: 26}), "Muster");
