/** Joins the player to all that shows it and steers it. */

import { announce, element } from "../../page/dom.ts";
import { addressOf, keepAddress } from "./address.ts";
import { Axis, clockText } from "./axis.ts";
import { Comments } from "./comments.ts";
import { bindControls, toggle, write } from "./controls.ts";
import type { Reel } from "./log.ts";
import { Margin } from "./margin.ts";
import { logPlayback } from "./playback-log.ts";
import { type Landmark, Player } from "./player.ts";
import { Sound } from "./sound.ts";
import { Stage } from "./stage.ts";
import { Story, type Stretch, stretchAt } from "./story.ts";
import { told } from "./telling.ts";
import { summaryOf, Timeline } from "./timeline.ts";

const STRIDE_MS = 5000;

export interface Theatre {
  player: Player;
  axis: Axis;
  margin: Margin;
}

/** Without `listsLines`, the caller puts what was said in the margin. */
export function openTheatre(root: HTMLElement, reel: Reel, listsLines = true): Theatre {
  const story = new Story(reel);
  const { film } = story;
  const [player, axis] = [new Player(story), new Axis(story)];
  const stage = new Stage(film, reel.replacements);
  const timeline = new Timeline(story, axis);
  const { clips = [], lines = [] } = reel.spoken ?? {};
  const [sound, margin] = [new Sound(clips, player), new Margin(player)];
  const slider = element<HTMLInputElement>("#moment");
  const [speed, threshold] = [
    element<HTMLInputElement>("#speed"),
    element<HTMLInputElement>("#pause"),
  ];
  let pauses: Stretch[] = [];
  let [drawnCount, isDue] = [-1, false];

  function draw(): void {
    const { time, count, event, isPlaying } = player;
    if (count !== drawnCount) stage.draw(film.seek(count));
    drawnCount = count;
    const clock = `${clockText(time - story.began)} of ${clockText(story.ended - story.began)}`;
    const pause = stretchAt(pauses, time);
    write("#elapsed", clock);
    write("#happened", event ? told(event) : "");
    write("#pausing", pause ? `Pause of ${clockText(pause.to - pause.from)}` : "");
    write("#in-force", film.frame.scene.condition ?? "");
    write("#play", isPlaying ? "Pause" : "Play");
    slider.valueAsNumber = axis.shareAt(time);
    // A screen reader would read out each second that goes by.
    if (!isPlaying) slider.ariaValueText = `${clock}. ${event ? told(event) : ""}`;
    timeline.showTime(time);
    margin.follow(time);
    sound.follow();
    root.dataset.count = String(count);
  }

  function drawSoon(): void {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame((now) => {
      isDue = false;
      player.tick(now);
      draw();
      if (player.isPlaying) drawSoon();
    });
  }

  function measurePauses(): void {
    const milliseconds = 1000 * (threshold.validity.valid ? threshold.valueAsNumber : 2);
    pauses = story.pauses(milliseconds);
    player.skip(element("#skip").ariaPressed === "true" ? milliseconds : null);
    timeline.showPauses(pauses);
    write("#summary", summaryOf(story, pauses));
    drawSoon();
  }

  function setSpeed(wanted: number): void {
    if (Number.isFinite(wanted)) player.setSpeed(wanted);
    speed.valueAsNumber = player.speed;
  }

  function tellMoment(): void {
    const { time, event } = player;
    if (document.activeElement !== slider)
      announce(`${clockText(time - story.began)}. ${event ? told(event) : ""}`);
  }

  function step(by: 1 | -1): void {
    player.step(by);
    tellMoment();
  }

  const jump = (marks: () => Landmark[], by: 1 | -1) => () => {
    if (player.jump(marks(), by)) tellMoment();
    else announce(`There is none ${by > 0 ? "after" : "before"} this.`, true);
  };
  const landmarks = {
    acceptance: () => story.acceptances,
    pause: () => pauses.map(({ from }) => ({ at: from })),
    remark: () => margin.entries,
  };

  for (const line of listsLines ? lines : []) margin.addLine(line);
  const comments = root.dataset.own
    ? new Comments(root, reel.remarks, player, margin, (all) => timeline.showRemarks(all))
    : null;
  if (!comments) {
    for (const remark of reel.remarks) margin.addRemark(remark);
    timeline.showRemarks(reel.remarks);
  }
  element("#margin").hidden = !(comments || margin.entries.length);
  element("#sound").hidden = !clips.length;

  bindControls(root, {
    play: () => (player.isPlaying ? player.pause() : player.play(performance.now())),
    back: () => player.seek(player.time - STRIDE_MS),
    forward: () => player.seek(player.time + STRIDE_MS),
    start: () => player.seek(story.began),
    end: () => player.seek(story.ended),
    "previous-event": () => step(-1),
    "next-event": () => step(1),
    slower: () => setSpeed(player.speed / 2),
    faster: () => setSpeed(player.speed * 2),
    ...Object.fromEntries(
      Object.entries(landmarks).flatMap(([name, marks]) => [
        [`previous-${name}`, jump(marks, -1)],
        [`next-${name}`, jump(marks, 1)],
      ]),
    ),
    skip: toggle("#skip", measurePauses),
    origins: toggle("#origins", (isOn) => root.classList.toggle("plain", !isOn)),
    sound: toggle("#sound", (isOn) => {
      sound.isOn = isOn;
      drawSoon();
    }),
    comment: () => comments?.add(),
    link: () => copy(addressOf(player)),
    keys: () => element<HTMLDialogElement>("#replay-keys").showModal(),
  });
  slider.addEventListener("input", () => player.seek(axis.timeAt(slider.valueAsNumber)));
  speed.addEventListener("change", () => setSpeed(speed.valueAsNumber));
  threshold.addEventListener("change", measurePauses);
  // A hidden page draws nothing, and the sound would run on without it.
  document.addEventListener("visibilitychange", () => document.hidden && player.pause());
  player.listeners.push(drawSoon, () => player.isPlaying || sound.follow());
  keepAddress(player);
  if (root.dataset.aloud) logPlayback(`${root.dataset.own}/playbacks`, player);
  return { player, axis, margin };
}

/** A page that came over plain HTTP has no clipboard. */
async function copy(address: string): Promise<void> {
  history.replaceState(null, "", address);
  try {
    await navigator.clipboard.writeText(address);
    announce("Copied the link to this moment.", true);
  } catch {
    announce("The page’s address now leads to this moment. Copy it from there.", true);
  }
}
