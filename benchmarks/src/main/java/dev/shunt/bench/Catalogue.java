package dev.shunt.bench;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.shunt.bench.work.Figure;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** The workloads that this jar carries, and those of the applications in a folder. */
final class Catalogue {
  private static final String FILE = "workloads.json";
  private static final List<String> REQUIRED = List.of("name", "description", "program", "figure");
  private static final List<String> KEYS =
      Stream.of(Workload.class.getRecordComponents()).map(RecordComponent::getName).toList();

  private final Path folder;
  private final List<Workload> all = new ArrayList<>();
  private final Map<String, Application> applications = new HashMap<>();

  /** A folder that does not exist holds no applications. */
  Catalogue(Path folder) throws IOException {
    this.folder = folder;
    try (InputStream in = Objects.requireNonNull(Catalogue.class.getResourceAsStream(FILE))) {
      add(FILE, new String(in.readAllBytes(), StandardCharsets.UTF_8));
    }
    if (Files.isDirectory(folder)) {
      try (Stream<Path> modules = Files.list(folder)) {
        for (Path module : modules.sorted().toList()) {
          Path file = module.resolve(FILE);
          if (Files.exists(file)) {
            for (Workload workload : add(file.toString(), Files.readString(file))) {
              applications.put(workload.name(), new Application(module.toAbsolutePath()));
            }
          }
        }
      }
    }
  }

  List<Workload> all() {
    return all;
  }

  /** The warmed-up workloads that need no application. */
  List<Workload> carried() {
    return all.stream()
        .filter(workload -> !workload.isWholeJob() && applicationOf(workload) == null)
        .toList();
  }

  /** The whole jobs that have the machine to themselves. */
  List<String> jobNames() {
    return all.stream()
        .filter(workload -> workload.isWholeJob() && workload.cores() == 0)
        .map(Workload::name)
        .toList();
  }

  @Nullable Application applicationOf(Workload workload) {
    return applications.get(workload.name());
  }

  /** Throws a {@link TypeConversionException} unless the workload is known and can run. */
  Workload named(String name) {
    Workload workload;
    try {
      workload = Values.oneOf(all, name);
    } catch (TypeConversionException e) {
      throw applications.isEmpty()
          ? new TypeConversionException(
              e.getMessage() + "; " + folder + " holds no applications (see --applications)")
          : e;
    }
    Application application = applicationOf(workload);
    if (application != null && !application.isBuilt()) {
      throw new TypeConversionException(
          "'" + name + "' is not built; run: " + application.buildCommand());
    }
    return workload;
  }

  private List<Workload> add(String source, String json) throws IOException {
    int first = all.size();
    try {
      for (JsonElement entry : JsonParser.parseString(json).getAsJsonArray()) {
        Workload workload = parse(entry.getAsJsonObject());
        if (all.stream().anyMatch(other -> other.name().equals(workload.name()))) {
          throw new JsonParseException("there is already a workload '" + workload + "'");
        }
        all.add(workload);
      }
    } catch (JsonParseException | IllegalStateException | TypeConversionException e) {
      throw new IOException(source + ": " + e.getMessage(), e);
    }
    return all.subList(first, all.size());
  }

  private static Workload parse(JsonObject entry) {
    entry.keySet().forEach(key -> Values.oneOf(KEYS, key));
    for (String key : REQUIRED) {
      if (!entry.has(key) || !entry.get(key).isJsonPrimitive()) {
        throw new JsonParseException("a workload lacks its '" + key + "'");
      }
    }
    // Gson would take an unknown constant for null.
    Values.oneOf(List.of(Figure.values()), entry.get("figure").getAsString());
    return new Gson().fromJson(entry, Workload.class);
  }
}
