package dev.grainline.ingest.internal.manifest;

import dev.grainline.engine.Session;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.file.FileImport;
import dev.grainline.ingest.internal.file.FileListing;
import dev.grainline.ingest.internal.table.LiveTable;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells whether a target holds a source as the project now declares it. It changes nothing. */
public final class SourceDrift {
  private SourceDrift() {}

  /**
   * Rows that have merely arrived since the last import make no difference, except in an untimed
   * file, whose contents are as much a part of the project as its keys.
   */
  public static boolean differs(Ingest ingest, Manifest manifest, Source source, Session session) {
    Manifest.Page page = manifest.page(session, source);
    Optional<String> stored = page.source().map(ManifestEntry::declaration);
    if (stored.isEmpty()) {
      return true;
    }
    if (!SourceKeys.isFiles(source)) {
      return !LiveTable.declaration(ingest, manifest, source, session).equals(stored);
    }
    if (!stored.get().equals(FileImport.digest(ingest, source))) {
      return true;
    }
    try (FileListing listing = FileListing.of(ingest, source)) {
      return differ(ingest, manifest, source, session, listing.files());
    }
  }

  private static boolean differ(
      Ingest ingest, Manifest manifest, Source source, Session session, List<DataFile> files) {
    if (files.isEmpty()) {
      // A fresh clone has the project without the data.
      return false;
    }
    if (SourceKeys.time(source).isPresent()) {
      Set<String> imported =
          manifest.page(session, source).files().stream()
              .map(ManifestEntry::name)
              .collect(Collectors.toSet());
      return files.stream().map(DataFile::name).noneMatch(imported::contains);
    }
    try (FileImport work = new FileImport(ingest, manifest, source, session, files)) {
      return work.hasWork();
    }
  }
}
