package dev.grainline.engine.internal;

import java.util.List;

/** One run's hold on a target that other runs may be writing other parts of. */
public interface Sharing {
  /** Another run, which was alive when this one last looked. */
  record Holder(String runId, Claim claim) {}

  Claim claim();

  /** The runs that were going when this one took, or last widened, its claim. */
  List<Holder> others();

  /** Lets go of what was claimed briefly. */
  void releaseBrief();

  /**
   * Adds to the claim, and waits for nobody.
   *
   * @throws GrainlineException with {@code Outcome.LOCKED} if another run is in the way; the claim
   *     then stays as it was
   */
  void widen(Claim more);

  /** Has later runs wait until this one ends, and tells whether it is then alone on the target. */
  boolean keepOthersOut();
}
