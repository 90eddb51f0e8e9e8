package dev.shunt.apps.http;

import java.nio.file.Path;

/** What each server offers: a greeting, the files of a folder, and a place for uploads. */
public record Site(Path folder) {
  public static final String HOST = "127.0.0.1";
  public static final String GREETINGS = "/greetings/";
  public static final String FILES = "/files/";
  public static final String UPLOADS = "/uploads/";
  public static final String KEY_STORE_PASSWORD = "password";

  public static Site inWorkingDirectory() {
    return new Site(Path.of("").toAbsolutePath());
  }

  public static String greeting(String name) {
    return "Hello, " + name + "!\n";
  }

  public Path files() {
    return folder.resolve("files");
  }

  /** Where an upload is stored. Only the last part of its name counts. */
  public Path upload(String name) {
    return folder.resolve("uploads").resolve(Path.of(name).getFileName());
  }

  /** A server that finds this file listens for TLS too. */
  public Path keyStore() {
    return folder.resolve("keys.p12");
  }
}
