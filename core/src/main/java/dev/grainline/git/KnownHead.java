package dev.grainline.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A commit, and a digest of the project's definitions in it. It is kept between runs, so that a run
 * needs no JGit until HEAD moves: Java checks that jar's signature, and archives none of its
 * classes, which costs a third of a second.
 */
record KnownHead(String commit, String digest) {
  private static final String FILE = "git-head";

  /** What was kept, if it is of this project's place in the work tree and is surely still HEAD. */
  static Optional<KnownHead> read(Path folder, Checkout checkout) {
    try {
      List<String> lines = Files.readAllLines(folder.resolve(FILE));
      return lines.size() == 3
              && lines.get(2).equals(place(checkout))
              && isHead(checkout.root().resolve(".git"), lines.get(0))
          ? Optional.of(new KnownHead(lines.get(0), lines.get(1)))
          : Optional.empty();
    } catch (IOException | IllegalArgumentException unknown) {
      return Optional.empty();
    }
  }

  /** Keeps this in a folder that exists. The place comes last, so half a file is not believed. */
  void write(Path folder, Checkout checkout) {
    try {
      Files.write(folder.resolve(FILE), List.of(commit, digest, place(checkout)));
    } catch (IOException unkept) {
      // The next run reads the repository again.
    }
  }

  private static String place(Checkout checkout) {
    return "[" + checkout.prefix() + "]";
  }

  /** Knows a detached HEAD and a plain branch. Any other layout is left to JGit. */
  private static boolean isHead(Path git, String commit) throws IOException {
    String head = Files.readString(git.resolve("HEAD")).strip();
    if (!head.startsWith("ref: ")) {
      return head.equals(commit);
    }
    String branch = head.substring("ref: ".length());
    return Files.notExists(git.resolve(branch))
        ? Files.readAllLines(git.resolve("packed-refs")).contains(commit + " " + branch)
        : Files.readString(git.resolve(branch)).strip().equals(commit);
  }
}
