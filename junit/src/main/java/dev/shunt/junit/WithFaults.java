package dev.shunt.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

/**
 * Lets a test, or every test of a class, take a {@link Faults} parameter.
 *
 * <p>Tests can share pools and event loops, so a connection cannot be told to be one test's. Under
 * parallel execution the class therefore runs while no other does.
 */
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(FaultsExtension.class)
@ResourceLock(Resources.GLOBAL)
public @interface WithFaults {}
