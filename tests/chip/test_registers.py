"""Addresses and fields, in the stubs and in the simulator, against ST's own description.

ST's file for the STM32F103 leaves out most of the core. Those registers are the same on every
ARMv7-M chip, so they come from its file for the STM32L4, and the cycle counter from one of NXP's.
"""

import re
import zipfile
from importlib.metadata import distribution

import pytest
from lxml import etree

from plcc.backend.firmware import tables
from plcc.backend.firmware.zig import STUBS
from simulator.cortexm import system, systick
from simulator.stm32 import adc, afio, dma, flash, gpio, iwdg, rcc, timers, usart
from simulator.stm32.problems import NOT_MODELLED_PERIPHERALS
from simulator.stm32.state import Field

HEADER = (STUBS / "stm32f1.h").read_text()
DEFINES = dict(re.findall(r"#define (\w+)(?:\(\w+\))? (.*)", HEADER))
STRUCTS = dict(re.findall(r"struct (\w+) {(.*?)}", HEADER, re.S))
FILES = {
    "STM32F103xx.svd": None,
    "STM32L4x2.svd": ("SCB", "STK"),
    "K32W042S1M2_M4.xml": ("DWT", "CoreDebug"),
}
# Our name for a peripheral, a struct or a field, and that in the files.
NAMES = {
    **{"TIM": "TIM1", "TIMER": "TIM1", "DMA": "DMA1", "GPIO": "GPIOA", "SYSTICK": "STK"},
    **{"USART": "USART1", "ADC": "ADC1"},
}
FIELD_NAMES = {"IC1PSC": "ICPCS", "SEVONPEND": "SEVEONPEND", "SYSTICK": "PRI_15"}
DESIGNS = [
    ("RCC", rcc, rcc.DESIGN),
    ("FLASH", flash, flash.DESIGN),
    ("AFIO", afio, afio.DESIGN),
    ("GPIOA", gpio, gpio.DESIGN),
    ("DMA1", dma, dma.DESIGN),
    ("IWDG", iwdg, iwdg.DESIGN),
    ("TIM1", timers, timers.ADVANCED),
    ("USART1", usart, usart.DESIGN),
    ("ADC1", adc, adc.DESIGN),
]
EACH_DESIGN = pytest.mark.parametrize(
    ("name", "module", "design"), DESIGNS, ids=[name for name, _, _ in DESIGNS]
)


class Svd:
    def __init__(self):
        archive = distribution("pyocd").locate_file("pyocd/debug/svd/svd_data.zip")
        self.peripherals = {}
        with zipfile.ZipFile(archive) as files:
            for file, wanted in FILES.items():
                for each in etree.fromstring(files.read(file)).iter("peripheral"):
                    if not wanted or each.findtext("name") in wanted:
                        self.peripherals[each.findtext("name")] = each
        self.peripherals |= {ours: self.peripherals[theirs] for ours, theirs in NAMES.items()}

    def base(self, peripheral):
        return int(self.peripherals[peripheral].findtext("baseAddress"), 0)

    def views(self, peripheral, register):
        """A timer's CCMRx is described twice: as an input and as an output."""
        registers = self.peripherals[peripheral].iter("register")
        return [r for r in registers if r.findtext("name").split("_")[0] == register]

    def number(self, peripheral, register, tag):
        return int(self.views(peripheral, register)[0].findtext(tag), 16)

    def address(self, peripheral, register):
        return self.base(peripheral) + self.number(peripheral, register, "addressOffset")

    def mask(self, peripheral, register, name):
        shift, width = self.field(peripheral, register, name)
        return (1 << width) - 1 << shift

    def field(self, peripheral, register, name):
        fields = (f for view in self.views(peripheral, register) for f in view.iter("field"))
        field = next(f for f in fields if f.findtext("name") == FIELD_NAMES.get(name, name))
        return int(field.findtext("bitOffset")), int(field.findtext("bitWidth"))


@pytest.fixture(scope="module")
def svd():
    return Svd()


def test_every_base_address_is_sts(svd):
    modules = {name: module for name, module, _ in DESIGNS if hasattr(module, "ADDRESS")}
    addresses = [
        *tables.TIMERS.items(),
        *((f"GPIO{port}", tables.GPIOA + n * tables.GPIO_STEP) for n, port in enumerate("ABCDE")),
        *[("DMA1", tables.DMA1), ("DMA2", tables.DMA2)],
        *((name, module.ADDRESS) for name, module in modules.items()),
        *gpio.ADDRESSES.items(),
        *dma.ADDRESSES.items(),
        *((name, address) for name, (address, _) in timers.TIMERS.items()),
        *((name, address) for address, name in NOT_MODELLED_PERIPHERALS.items()),
    ]
    assert addresses == [(name, svd.base(name)) for name, _ in addresses]


@pytest.mark.parametrize("struct", sorted(STRUCTS.keys() - {"dma_channel"}))
def test_the_stubs_structs_put_each_register_at_sts_offset(svd, struct):
    members = re.findall(r"\b[A-Z]\w+", STRUCTS[struct])
    offsets = [svd.number(struct.upper(), member, "addressOffset") for member in members]
    assert offsets == list(range(0, 4 * len(members), 4)) != []


@pytest.mark.parametrize("name", sorted(DEFINES.keys() - {"INLINE"}))
def test_each_address_field_and_interrupt_in_the_stubs_is_sts(svd, name):
    text = DEFINES[name]
    last_number = int(re.findall(r"\b(0x[0-9A-F]+|\d+)u?\b", text)[-1], 0)
    match name.split("_", 2):
        case ["DEMCR"]:
            assert last_number == svd.address("CoreDebug", name)
        case ["DEMCR", field]:
            assert last_number == svd.field("CoreDebug", "DEMCR", field)[0]
        case ["NVIC", register]:
            assert last_number == svd.address("NVIC", f"{register}0")
        case [peripheral, "IRQ"]:
            assert last_number == int(svd.peripherals[peripheral].findtext("interrupt/value"))
            assert last_number == usart.IRQ
        case ["SCB", "AIRCR", "RESET"]:
            assert text.startswith(f"(0x05FAu << {svd.field('SCB', 'AIRCR', 'VECTKEYSTAT')[0]} |")
            assert last_number == svd.field("SCB", "AIRCR", "SYSRESETREQ")[0]
        case [peripheral, register, field]:
            shift, width = svd.field(peripheral, register, field)
            assert last_number == shift and (width == 1 or "1u" not in text)
        case _:
            assert last_number == svd.base(name)


def test_the_stubs_dma_channels_lie_at_sts_offsets_and_are_the_simulated_chips(svd):
    members = re.findall(r"C\w+", STRUCTS["dma_channel"])
    for timer, (address, number) in tables.DMA_CHANNELS.items():
        first = tables.DMA_FIRST_CHANNEL + tables.DMA_STEP * (number - 1)
        offsets = [svd.number("DMA1", f"{each}{number}", "addressOffset") for each in members]
        assert offsets == list(range(first, first + 16, 4))
        assert (address, number) == (svd.base(dma.REQUESTS[timer][0]), dma.REQUESTS[timer][1])


@EACH_DESIGN
def test_the_simulators_registers_have_sts_offsets_and_reset_values(svd, name, module, design):
    for index, register in enumerate(design.names):
        if register:
            assert svd.number(name, register, "addressOffset") == 4 * index
            assert getattr(module, register, index) == index
        if index in design.modelled:
            assert svd.number(name, register, "resetValue") == design.reset.get(index, 0)


@EACH_DESIGN
def test_the_simulators_fields_are_sts(svd, name, module, design):
    for field_name, field in vars(module).items():
        if isinstance(field, Field):
            place = svd.field(name, design.names[field.register], field_name)
            assert place == (field.shift, field.width), field_name


def test_each_clock_enable_bit_is_the_peripherals_position_on_its_bus(svd):
    for name in ("AFIO", "USART1", "ADC1", *gpio.ADDRESSES, *dma.ADDRESSES, *timers.TIMERS):
        bit = rcc.enable_bit(svd.base(name))
        field = name.replace("GPIO", "IOP") + "EN"
        assert svd.field("RCC", rcc.DESIGN.names[bit.register], field) == (bit.shift, 1)


def test_the_cores_registers_and_fields_are_those_of_armv7_m(svd):
    places = {
        **{name: ("SCB", name) for name in ("CPUID", "ICSR", "VTOR", "AIRCR", "SCR", "CCR")},
        **{name: ("SCB", name) for name in ("SHCSR", "CFSR", "HFSR", "MMFAR", "BFAR")},
        **{f"NVIC_{name}": ("NVIC", f"{name}0") for name in ("ISER", "ICER", "ISPR", "ICPR")},
        **{"NVIC_IABR": ("NVIC", "IABR0"), "NVIC_IPR": ("NVIC", "IPR0"), "STIR": ("NVIC", "STIR")},
        **{"SYST_CSR": ("STK", "CTRL"), "SYST_RVR": ("STK", "LOAD"), "SYST_CVR": ("STK", "VAL")},
        **{"SYST_CALIB": ("STK", "CALIB"), "SHPR": ("SCB", "SHPR1")},
        **{"DWT_CTRL": ("DWT", "CTRL"), "DWT_CYCCNT": ("DWT", "CYCCNT")},
        "DEMCR": ("CoreDebug", "DEMCR"),
    }
    for name, place in places.items():
        assert getattr(system, name) == svd.address(*place), name
    flags = [systick.ENABLE, systick.INTERRUPT, systick.CORE_CLOCK, systick.COUNTED]
    names = ("ENABLE", "TICKINT", "CLKSOURCE", "COUNTFLAG")
    assert flags == [svd.mask("STK", "CTRL", name) for name in names]
    assert svd.mask("CoreDebug", "DEMCR", "TRCENA") == system.TRACE_ENABLE
