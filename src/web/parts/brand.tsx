// The address is whole because a pinned window's document has none of its own.
export const Brand = ({ size }: { size: number }) => (
  <h1 class="brand">
    <img src={`${origin}/icon.svg`} alt="" width={size} height={size} />
    LocalAgentBridge
  </h1>
);
