<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.shunt</groupId>
    <artifactId>shunt-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>shunt-cli</artifactId>
  <description>The shunt command. Builds shunt.jar.</description>

  <dependencies>
    <!-- The jar carries these. -->
    <dependency>
      <groupId>dev.shunt</groupId>
      <artifactId>shunt-analysis</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http2</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy-agent</artifactId>
      <version>${byte-buddy.version}</version>
      <optional>true</optional>
    </dependency>
    <!-- These only order the build: the jar carries the agents whole. -->
    <dependency>
      <groupId>dev.shunt</groupId>
      <artifactId>shunt-adapter</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.shunt</groupId>
      <artifactId>shunt-dummy</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- These only order the build: the archive carries them. -->
    <dependency>
      <groupId>dev.shunt</groupId>
      <artifactId>shunt-junit</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.shunt</groupId>
      <artifactId>shunt-examples</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.shunt</groupId>
      <artifactId>shunt-preload</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>shunt</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The next step replaces this jar, so it must never pass for up to date. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <exclude>com.google.errorprone:*</exclude>
                  <exclude>io.netty:netty-handler</exclude>
                  <exclude>io.netty:netty-resolver</exclude>
                  <exclude>io.netty:netty-codec-compression</exclude>
                  <exclude>io.netty:netty-transport-native-unix-common</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>**/module-info.class</exclude>
                    <exclude>win32-*/**</exclude>
                    <exclude>META-INF/io.netty.versions.properties</exclude>
                    <exclude>META-INF/INDEX.LIST</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/services/reactor.*</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.shunt.cli.Main</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>dev/shunt/cli/launch/adapter.jar</resource>
                  <file>${project.basedir}/../agent/target/adapter.jar</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>dev/shunt/cli/launch/dummy.jar</resource>
                  <file>${project.basedir}/../dummy-passthrough/target/dummy.jar</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>dev/shunt/cli/launch/libshunt.so</resource>
                  <file>${project.basedir}/../preload/target/libshunt.so</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>archive</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="top" value="shunt-${project.version}"/>
                <copy todir="${project.build.directory}">
                  <fileset dir="${project.basedir}/../preload/target" includes="libshunt.so"/>
                </copy>
                <mkdir dir="${project.build.directory}/completion"/>
                <java jar="${project.build.directory}/shunt.jar" fork="true" failonerror="true" logError="true"
                    output="${project.build.directory}/completion/shunt">
                  <arg value="generate-completion"/>
                </java>
                <ant antfile="${project.basedir}/src/main/packaging/repository.xml">
                  <property name="root" value="${project.basedir}/.."/>
                  <property name="version" value="${project.version}"/>
                  <property name="repository" value="${project.build.directory}/repository"/>
                </ant>
                <tar destfile="${project.build.directory}/${top}.tar.gz" compression="gzip" longfile="posix">
                  <tarfileset dir="${project.basedir}/.." includes="bin/shunt" prefix="${top}" filemode="755"/>
                  <tarfileset dir="${project.basedir}/.." includes="README.md,CHANGELOG.md,LICENSE,NOTICE,docs/**" prefix="${top}"/>
                  <tarfileset file="${project.build.directory}/shunt.jar" prefix="${top}/lib"/>
                  <tarfileset file="${project.basedir}/../agent/target/adapter.jar" prefix="${top}/lib"/>
                  <tarfileset file="${project.basedir}/../dummy-passthrough/target/dummy.jar" prefix="${top}/lib"/>
                  <tarfileset file="${project.basedir}/../examples/target/examples.jar" prefix="${top}/lib"/>
                  <tarfileset dir="${project.basedir}/../preload/target" includes="libshunt.so" prefix="${top}/lib"/>
                  <tarfileset dir="${project.build.directory}/repository" prefix="${top}/repository"/>
                  <tarfileset file="${project.build.directory}/completion/shunt" prefix="${top}/share/bash-completion/completions"/>
                </tar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
