// A page with no origin, no extension APIs and no network. The preview is in a frame of its own in
// here, so that this page's policy also forbids it to navigate.

const WITHOUT_WEBRTC = "<script>delete RTCPeerConnection; delete webkitRTCPeerConnection</script>";

addEventListener(
  "message",
  ({ source, data }: MessageEvent<{ html: string; scripts: boolean }>) => {
    if (source !== parent) return;
    const frame = document.createElement("iframe");
    frame.title = "Preview";
    frame.setAttribute("sandbox", data.scripts ? "allow-scripts" : "");
    frame.srcdoc = (data.scripts ? WITHOUT_WEBRTC : "") + data.html;
    // The old one stays until the new one has loaded, so that a stream does not flicker.
    frame.style.position = "absolute";
    frame.style.top = "0";
    frame.style.visibility = "hidden";
    frame.addEventListener("load", () => {
      frame.style.visibility = "";
      while (frame.previousElementSibling) frame.previousElementSibling.remove();
    });
    document.body.append(frame);
  },
);
