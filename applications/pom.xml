<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.shunt</groupId>
    <artifactId>shunt-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>shunt-applications</artifactId>
  <packaging>pom</packaging>
  <description>Real applications, each with its own class path, for the tests and the benchmarks.</description>

  <modules>
    <module>jetty</module>
    <module>tomcat</module>
    <module>spring-mvc</module>
    <module>spring-webflux</module>
    <module>grpc</module>
    <module>kafka</module>
    <module>spark</module>
    <module>netty-suite</module>
    <module>agents</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>
</project>
