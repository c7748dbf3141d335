const paths = {
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4 4l8 8M12 4l-8 8",
  alert: "M8 5.5v3M8 11v.01M8 1.8L1.2 13.7h13.6z",
  dash: "M4 8h8",
  clock: "M8 4.5V8l2.2 1.5M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0",
  back: "M6 3L2.5 6.5 6 10M2.5 6.5H10a3.5 3.5 0 0 1 0 7H8",
  pulse: "M1.5 8h3l2-5 3 10 2-5h3",
  pause: "M6 4v8M10 4v8",
  pencil: "M10.5 3l2.5 2.5L5.5 13l-3 .5.5-3z",
  pin: "M5 2h6M6 2v4.5L3.5 10h9L10 6.5V2M8 10v4.5",
  expand: "M9.5 2.5h4v4M13.5 2.5l-4 4M6.5 13.5h-4v-4M2.5 13.5l4-4",
  copy: "M5.5 5.5h8v8h-8zM10.5 2.5h-8v8",
  chevron: "M6 3.5L10.5 8 6 12.5",
};

export type IconName = keyof typeof paths;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={paths[name]} />
  </svg>
);
